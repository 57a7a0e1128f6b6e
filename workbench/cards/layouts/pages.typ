// Puts the drawings of sides on pages, where the job says.
#let job = json("job.json")
#let (width, height, bleed) = (job.cut.width, job.cut.height, job.cut.bleed).map(length => length * 1mm)
#let (whole-width, whole-height) = (width + 2 * bleed, height + 2 * bleed)

#set document(title: job.title, keywords: job.stamps, date: none)
#set page(margin: 0pt)

// A template need not know of the bleed, so its edges are mirrored into it. They reach a little way under the card,
// or a hairline would show between the two.
#let mirrored-edges(drawing) = {
  let overlap = 0.1mm
  let strip(way, length) = ((0mm, bleed + overlap), (bleed, length), (bleed + length - overlap, bleed + overlap)).at(way + 1)
  for across in (-1, 0, 1) {
    for down in (-1, 0, 1).filter(down => (across, down) != (0, 0)) {
      let ((x, wide), (y, tall)) = (strip(across, width), strip(down, height))
      let flipped = scale(x: if across == 0 { 100% } else { -100% }, y: if down == 0 { 100% } else { -100% }, drawing)
      let (dx, dy) = (across * (width - 2 * overlap) - x, down * (height - 2 * overlap) - y)
      let whole = box(width: whole-width, height: whole-height, flipped)
      let grown = (x: if across == 0 { overlap } else { 0mm }, y: if down == 0 { overlap } else { 0mm })
      place(dx: x, dy: y, box(width: wide, height: tall, outset: grown, clip: true, place(top + left, dx: dx, dy: dy, whole)))
    }
  }
}

#let side(number) = box(width: whole-width, height: whole-height, {
  let drawing = image("sides.pdf", page: number + 1, width: whole-width, height: whole-height, fit: "stretch")
  if job.template and bleed > 0mm { mirrored-edges(drawing) }
  place(drawing)
})

#let put(it) = {
  let (wide, tall) = if it.angle == 0 { (it.width, it.height) } else { (it.height, it.width) }
  let stretched = scale(x: wide * 1mm / whole-width * 100%, y: tall * 1mm / whole-height * 100%, side(it.side))
  let (dx, dy) = ((it.x + it.width / 2) * 1mm - whole-width / 2, (it.y + it.height / 2) * 1mm - whole-height / 2)
  place(top + left, dx: dx, dy: dy, box(width: whole-width, height: whole-height, rotate(it.angle * 1deg, stretched)))
}

#for it in job.pages {
  page(width: it.width * 1mm, height: it.height * 1mm, bleed: it.bleed * 1mm, {
    for (x, y, to-x, to-y) in it.cut_marks {
      place(line(start: (x * 1mm, y * 1mm), end: (to-x * 1mm, to-y * 1mm), stroke: 0.3pt + black))
    }
    for placed in it.placed { put(placed) }
  })
}
