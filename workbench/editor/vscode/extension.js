const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("rulebender").get("command");
  client = new LanguageClient("rulebender", "Rulebender", { command, args: ["lsp"] }, {
    documentSelector: [{ language: "rulebender" }],
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
