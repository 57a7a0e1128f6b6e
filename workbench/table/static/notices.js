// What the designer is told above the table: the last notice, errors in the scripts, and a failure in play.

import { byId, capital, fill, make } from "./dom.js";
import { act } from "./session.js";

const drawn = new Map();

export function drawNotices({ notice, noticeTime, errors, failureInParts }) {
  drawOnce("notice", [notice, noticeTime], () => notice && dismissable(notice, noticeTime));
  drawOnce("errors", [errors, failureInParts], () => [
    errors && scriptErrors(errors),
    failureInParts && failure(failureInParts),
  ]);
}

// While bots play, drawing it again would undo the reader's scrolling and selecting.
function drawOnce(id, facts, content) {
  if (drawn.get(id) === JSON.stringify(facts)) return;
  drawn.set(id, JSON.stringify(facts));
  fill(byId(id), content());
}

// Any lines after the first are for a terminal, or from one.
function dismissable(notice, time) {
  const [words, ...code] = notice.split("\n");
  const dismiss = () => act("dismiss", { notice: time }, { stays: true });
  return [
    make("time", {}, new Date(time).toLocaleTimeString()),
    make("span", {}, words, " ", code.length > 0 && make("code", {}, code.join("\n"))),
    make("button.quiet", { id: "dismiss", "aria-label": "Dismiss the notice", onclick: dismiss }, "×"),
  ];
}

const scriptErrors = (errors) => [
  make("p", {}, make("strong", {}, "The scripts have an error."), " The game goes on under the last that loaded."),
  make("code", {}, errors),
];

const sentence = (text) => text && capital(text) + (/[.?!]$/.test(text) ? "" : ".");

function failure({ message, hint, steps }) {
  const step = ({ name, place, code }) =>
    make(
      "li",
      {},
      make("code", {}, code),
      " ",
      make("small", {}, [name && `in ${name}`, place].filter(Boolean).join(", ")),
    );
  const [innermost, ...outer] = steps.map(step);
  return [
    make("p", {}, make("strong", {}, "The rules have failed."), " ", sentence(message), " ", sentence(hint)),
    make("ol", {}, innermost),
    outer.length > 0 && make("details", {}, make("summary", {}, "What led to this line"), make("ol", {}, outer)),
  ];
}
