// Nine cards to a page with cut marks, each page followed by its backs if they are wanted.
#import "face.typ": fit, fonts, standard-back, standard-face

#let job = json("job.json")
#let (width, height) = (63mm, 88mm)

#let (face, back) = if job.template {
  import "/template.typ"
  let own = dictionary(template)
  assert("face" in own, message: "it must define `#let face(card) = ...`")
  (card => fit(card, (own.face)(card)), card => fit(card, own.at("back", default: standard-back)(card)))
} else {
  (standard-face, standard-back)
}

#set document(title: job.title, keywords: job.stamps, date: none)
#set page(paper: job.paper, margin: 0pt)
#set text(font: fonts, size: 9.5pt, lang: "en")
// A word too wide for a line may break anywhere, rather than run off the card.
#show regex("[^\s\u{200b}]{10,}"): word => context {
  if measure(word).width > 42mm { word.text.clusters().join(sym.zws) } else { word }
}

#let cut-marks = {
  let pen = 0.3pt + black
  for n in range(4) {
    for y in (-5mm, 3 * height + 1mm) { place(dx: n * width, dy: y, line(angle: 90deg, length: 4mm, stroke: pen)) }
    for x in (-5mm, 3 * width + 1mm) { place(dx: x, dy: n * height, line(length: 4mm, stroke: pen)) }
  }
}

// The block is centred and the backs mirrored, so the two sides meet when the sheet is turned on its long edge.
#let sheet(cards, draw, mirrored: false) = page(place(center + horizon, block(width: 3 * width, height: 3 * height, {
  set align(top + left)
  cut-marks
  for (n, index) in cards.enumerate() {
    let column = if mirrored { 2 - calc.rem(n, 3) } else { calc.rem(n, 3) }
    let card = block(width: width, height: height, draw(job.cards.at(index)))
    place(dx: column * width, dy: calc.quo(n, 3) * height, card)
  }
})))

#for cards in job.order.chunks(9) {
  sheet(cards, face)
  if job.backs { sheet(cards, back, mirrored: true) }
}
