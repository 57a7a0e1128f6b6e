// Nine cards to a page with cut marks, each page followed by its backs if there are any.
#let job = json("job.json")
#let (width, height) = (63mm, 88mm)

#set document(title: job.title, keywords: job.stamps, date: none)
#set page(paper: job.paper, margin: 0pt)

#let cut-marks = {
  let pen = 0.3pt + black
  for n in range(4) {
    for y in (-5mm, 3 * height + 1mm) { place(dx: n * width, dy: y, line(angle: 90deg, length: 4mm, stroke: pen)) }
    for x in (-5mm, 3 * width + 1mm) { place(dx: x, dy: n * height, line(length: 4mm, stroke: pen)) }
  }
}

// The block is centred and the backs mirrored, so the two sides meet when the sheet is turned on its long edge.
#let sheet(sides, mirrored: false) = page(place(center + horizon, block(width: 3 * width, height: 3 * height, {
  set align(top + left)
  cut-marks
  for (n, side) in sides.enumerate() {
    let column = if mirrored { 2 - calc.rem(n, 3) } else { calc.rem(n, 3) }
    let card = image("sides.pdf", page: side, width: width, height: height, fit: "stretch")
    place(dx: column * width, dy: calc.quo(n, 3) * height, card)
  }
})))

#for cards in job.order.chunks(9) {
  sheet(cards.map(sides => sides.first()))
  if cards.first().len() > 1 { sheet(cards.map(sides => sides.last()), mirrored: true) }
}

#context [#metadata(counter(page).final().first())<pages>]
