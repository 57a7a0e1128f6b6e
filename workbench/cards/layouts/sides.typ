// Each different face and back, once, on a page of its own size with its bleed. Copies then cost nothing to lay out.
#import "face.typ": direction, fit, fonts, isolated, standard-back, standard-face, with-icons

#let job = json("job.json")
#let cut = job.cut
// A side is drawn at this size, and then scaled as a whole.
#let (width, height, bleed) = (cut.width, cut.height, cut.bleed).map(length => length * 1mm / cut.scale)

#let (face, back) = if job.template {
  import "/template.typ"
  let own = dictionary(template)
  assert("face" in own, message: "it must define `#let face(card) = ...`")
  let given(card) = card + (
    text: card.text.map(isolated),
    flavour: isolated(card.flavour),
    dir: direction(card.text.join(default: card.name)),
  )
  (card => fit(card, (own.face)(given(card))), card => fit(card, own.at("back", default: standard-back)(given(card))))
} else {
  (standard-face, standard-back)
}

#set page(width: (cut.width + 2 * cut.bleed) * 1mm, height: (cut.height + 2 * cut.bleed) * 1mm, margin: 0pt)
#set text(font: fonts, size: 9.5pt, lang: "en")
#show: with-icons.with(job.icons)
// A word too wide for a line may break anywhere, rather than run off the card.
#show regex("[^\s\u{200b}]{10,}"): word => context {
  if measure(word).width > width - 21mm { word.text.clusters().join(sym.zws) } else { word }
}

// `fit` cannot see text spill out of a template's box of fixed size, so the end of each paragraph notes where it is.
#let watched(card, body) = {
  if not job.template { return body }
  let paragraphs = (..card.text, card.flavour).map(isolated)
  show text: it => if paragraphs.any(words => words.ends-with(it.text)) {
    it + context {
      let (x, y) = here().position()
      let (right, foot) = ((cut.bleed + cut.width) * 1mm, (cut.bleed + cut.height) * 1mm)
      if x > right + 0.1mm or y > foot + 0.1mm [#metadata(card.name)<spilt>]
    }
  } else { it }
  body
}

#for (side, index) in job.sides {
  let draw = if side == "face" { face } else { back }
  let card = job.cards.at(index) + (width: width, height: height, bleed: bleed)
  let drawn = block(width: width, height: height, breakable: false, align(start, watched(card, draw(card))))
  // The outer block gives the card its full room, even where that is more than the page has before scaling.
  let scaled = block(width: width, height: height, scale(cut.scale * 100%, origin: top + left, drawn))
  page(place(top + left, dx: cut.bleed * 1mm, dy: cut.bleed * 1mm, scaled))
}
