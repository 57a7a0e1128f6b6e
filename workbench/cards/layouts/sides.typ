// Each different face and back, once, on a page of its own size. Copies then cost nothing to lay out.
#import "face.typ": fit, fonts, standard-back, standard-face

#let job = json("job.json")

#let (face, back) = if job.template {
  import "/template.typ"
  let own = dictionary(template)
  assert("face" in own, message: "it must define `#let face(card) = ...`")
  (card => fit(card, (own.face)(card)), card => fit(card, own.at("back", default: standard-back)(card)))
} else {
  (standard-face, standard-back)
}

#set page(width: 63mm, height: 88mm, margin: 0pt)
#set text(font: fonts, size: 9.5pt, lang: "en")
// A word too wide for a line may break anywhere, rather than run off the card.
#show regex("[^\s\u{200b}]{10,}"): word => context {
  if measure(word).width > 42mm { word.text.clusters().join(sym.zws) } else { word }
}

#for (side, index) in job.sides {
  let draw = if side == "face" { face } else { back }
  page(block(width: 63mm, height: 88mm, breakable: false, draw(job.cards.at(index))))
}
