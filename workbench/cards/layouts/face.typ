// The face and back that suit any game. Colour only decorates: everything is also said in black words or symbols.

// Both come with Typst, so a card looks the same on every machine. Other alphabets fall back on the system's fonts.
#let fonts = ("Libertinus Serif", (name: "DejaVu Sans Mono", covers: regex("[\p{S}\p{P}]")))
#let ink = rgb("#1c1917")

// Shrinks `body` until it fits the space that it is in, and notes by how much. Nothing is ever cut off.
#let fit(card, body) = layout(space => {
  let tall(factor) = measure(body, width: space.width / factor).height * factor
  let factor = 1.0
  while tall(factor) > space.height + 0.01pt and factor > 0.002 { factor *= if factor > 0.6 { 0.96 } else { 0.9 } }
  if factor == 1.0 { return block(width: space.width, height: space.height, body) }
  [#metadata((card.name, factor))<shrunk>]
  let laid-out = block(width: space.width / factor, height: space.height / factor, body)
  block(width: space.width, height: space.height, scale(factor * 100%, reflow: true, laid-out))
})

// Dark enough for white letters to be read on it, in colour or in grey.
#let strong-colour(hex) = {
  if hex == "" { return rgb("#44403c") }
  let (lightness, chroma, hue, _) = oklch(rgb(hex)).components()
  rgb(oklch(calc.min(lightness, 50%), chroma, hue))
}

// Hebrew, Arabic and some other alphabets. A text runs the way that most of its letters do.
#let leftward = regex("[\p{L}&&[\p{Hebrew}\p{Arabic}\p{Syriac}\p{Thaana}\p{Nko}]]")
#let runs-leftward(words) = words.contains(leftward) and 2 * words.matches(leftward).len() >= words.matches(regex("\p{L}")).len()
#let direction(words) = if runs-leftward(words) { rtl } else { ltr }
// `body` is laid out in the direction of `words`.
#let directed(words, body) = if runs-leftward(words) { text(dir: rtl, block(width: 100%, body)) } else { body }
// The same for a text whose paragraph is not ours: it reads rightly, though its lines do not start at the right.
#let isolated(words) = if runs-leftward(words) { "\u{2067}" + words + "\u{2069}" } else { words }

#let tight = text.with(top-edge: "bounds", bottom-edge: "bounds")
#let caps(words, size: 6.2pt) = {
  let tracking = if words.contains(leftward) { 0pt } else { 0.45pt }  // Arabic letters must touch
  text(size: size, tracking: tracking, weight: "semibold", upper(words))
}

// Something centred in a shape, made smaller if it is too wide.
#let badge(body, size, fill: none, stroke: none, radius: 50%) = box(
  width: size, height: size, fill: fill, stroke: stroke, radius: radius,
  context {
    let factor = calc.min(1, size * 0.76 / calc.max(measure(body).width, 1pt))
    place(center + horizon, scale(factor * 100%, reflow: true, box(width: measure(body).width + 0.01pt, body)))
  },
)

#let glyph(symbol, size, fill) = {
  if symbol.contains(regex("^[\p{L}\p{N}]+$")) { return tight(weight: "bold", size: size, fill: fill, symbol) }
  text(font: fonts.rev(), size: size * 1.25, top-edge: 0.61em, bottom-edge: "baseline", fill: fill, symbol)
}

// Within `body`, each icon's letter is drawn as its picture or its symbol.
#let with-icons(icons, body) = {
  show regex("[\u{10f000}-\u{10ffff}]"): letter => context {
    let icon = icons.at(letter.text, default: none)
    if icon == none { return letter }
    let size = text.size * 1.1
    let drawn = if icon.picture != none { image(icon.picture, height: size) } else {
      badge(glyph(icon.symbol, size * 0.8, white), size, fill: strong-colour(icon.colour))
    }
    // It takes no more height than a letter, so that the lines stay evenly spaced.
    let width = measure(drawn).width
    box(width: width + 0.08em, height: 0.62em, place(center + horizon, box(width: width, height: size, drawn)))
  }
  body
}

#let number(value, size, fill: ink) = tight(size: size, weight: "bold", fill: fill, str(value))

#let tag(it, size: 3.5mm, named: true) = box({
  if it.symbol != "" {
    box(baseline: 22%, badge(glyph(it.symbol, size * 0.85, white), size, fill: strong-colour(it.colour)))
    if named { h(0.7mm) }
  }
  if named or it.symbol == "" { caps(it.label) }
})

// In place of a picture: a rosette worked out from the name, so that each card is known at a glance.
#let emblem(name, symbol, colour) = layout(space => {
  let seed = array(bytes(name)).fold(7, (sum, byte) => calc.rem(sum * 31 + byte, 1000003))
  let pick(divisor, choices) = calc.rem(calc.quo(seed, divisor), choices)
  let (petals, slim) = (4 + pick(1, 6), 0.2 + 0.07 * pick(6, 6))
  let reach = calc.min(space.height * 0.92, space.width * 0.8)
  let centred = place.with(center + horizon)
  block(width: 100%, height: 100%, radius: 1.4mm, clip: true, fill: colour.lighten(93%), {
    for ring in range(1, 9) {
      let size = reach + ring * 6mm
      let shape = if pick(36, 2) == 0 { circle.with(radius: size / 2) } else {
        (..style) => rotate(45deg, square(size: size * 0.8, radius: size / 8, ..style))
      }
      centred(box(width: size, height: size, align(center + horizon, shape(stroke: 0.35pt + colour.lighten(76%)))))
    }
    for n in range(petals) {
      let petal = ellipse(width: reach, height: reach * slim, stroke: 0.5pt + colour.lighten(35%), fill: colour.transparentize(93%))
      centred(rotate(n * 180deg / petals + 90deg, petal))
    }
    let size = calc.min(reach * 0.42, 15mm)
    let heart = if symbol == "" { circle(radius: size / 9, fill: colour) } else { glyph(symbol, size * 0.68, colour) }
    centred(badge(heart, size, fill: white, stroke: 0.8pt + colour))
  })
})

#let icon(it, size, colour) = box({
  let own = if it.colour == "" { colour } else { strong-colour(it.colour) }
  badge(glyph(it.symbol, size * 0.7, white), size, fill: own, radius: 24%)
  if it.value != none and size > 7mm {
    let value = badge(number(it.value, 9.5pt), 4.4mm, fill: white, stroke: 0.7pt + ink)
    place(bottom + right, dx: 1.3mm, dy: 0.9mm, value)
  }
})

// A line for each of its clauses, with no number left on a line by itself.
#let caption(icon) = icon.name.replace(regex(" ([0-9])"), it => "\u{a0}" + it.captures.first()).split(", ").join([,\ ])

#let icon-row(row, colour) = if row.label == "" {
  for icons in row.icons.chunks(if row.icons.len() in (5, 6) { 3 } else { 4 }) {
    layout(space => align(center, pad(bottom: 0.8mm, grid(
      columns: (calc.min(100% / icons.len(), 34%),) * icons.len(), row-gutter: 1.9mm, align: center + top,
      ..icons.map(it => icon(it, 9mm, colour)),
      ..icons.map(it => par(leading: 0.35em, {
        text(size: calc.min(7.5pt, space.width / icons.len() * 0.22), caption(it))
      })),
    ))))
  }
} else {
  let captioned(it) = box(grid(columns: 2, column-gutter: 0.9mm, align: horizon, icon(it, 4.8mm, colour), text(size: 7.5pt, it.name)))
  grid(
    columns: (auto, 1fr), column-gutter: 1.8mm, align: top,
    badge(tight(size: 10pt, weight: "bold", row.label), 5.4mm, stroke: 0.8pt + ink),
    // A row's own lines are closer than two rows are, so that each icon is seen to belong to its label.
    pad(top: 0.3mm, par(leading: 0.5mm, row.icons.map(captioned).join(h(1.8mm, weak: true)))),
  )
}

#let paragraph(words) = {
  show regex("[-+]?\b[0-9]{1,3} [A-Za-z]{1,12}\b"): box  // a number stays with its unit
  let heading = words.match(regex("^(\p{Lu}[\p{L} ]{2,18}:) (\p{Lu}[\s\S]*)$"))
  directed(words, par(if heading == none { words } else [#strong(heading.captures.at(0)) #heading.captures.at(1)]))
}

// One thing at each end of a line. What does not fit beside the first stays at the right, on a further line.
#let spread(first, second) = align(right, par(leading: 1mm)[#box(align(left, first))#h(1fr)#h(1.5mm)#second])

#let part(it, colour) = block(width: 100%, stroke: (top: 0.4pt + colour.lighten(40%)), inset: (top: 1.5mm), {
  set block(spacing: 1.5mm)
  set par(spacing: 1.5mm)
  let cost = if it.cost != none { badge(number(it.cost.value, 9pt, fill: white), 4.4mm, fill: ink) }
  let stats = it.stats.map(stat => box[#text(size: 10.5pt, weight: "bold", str(stat.value))#h(0.5mm)#caps(stat.label, size: 5.4pt)])
  grid(
    columns: (auto, 1fr), column-gutter: if cost == none { 0mm } else { 1.5mm }, row-gutter: 1.2mm, align: horizon,
    grid.cell(rowspan: 2, cost),
    spread(text(weight: "bold", isolated(it.name)), stats.join(h(1.4mm, weak: true))),
    it.tags.map(tag.with(size: 3mm)).join(h(1.8mm)),
  )
  for row in it.rows { icon-row(row, colour) }
  for words in it.text { text(size: 8.8pt, paragraph(words)) }
  for inner in it.parts { pad(left: 3mm, part(inner, colour)) }
})

#let words-of(card, colour) = {
  set block(spacing: 2mm)
  set par(leading: 0.48em, spacing: 2.6mm)
  for row in card.rows { icon-row(row, colour) }
  for words in card.text { paragraph(words) }
  for it in card.parts { part(it, colour) }
  for (name, reminder) in card.reminders {
    text(size: 7.3pt, directed(reminder, par(leading: 0.4em)[#strong(name): #reminder]))
  }
  if card.flavour != "" {
    align(center, text(size: 8.3pt, style: "italic", fill: luma(25%), directed(card.flavour, card.flavour)))
  }
}

#let title-bar(card, colour) = block(width: 100%, height: 10mm, fill: colour, radius: (top: 2mm), inset: (x: 2mm, y: 1mm), grid(
  columns: (auto, 1fr), rows: 100%, column-gutter: if card.cost == none { 0mm } else { 1.8mm }, align: horizon,
  if card.cost != none { badge(number(card.cost.value, 14pt), 7.2mm, fill: white) },
  fit(card, align(horizon, pad(y: 0.5mm, directed(card.name, {
    par(leading: 0.35em, text(size: 12pt, weight: "bold", fill: white, card.name))
  })))),
))

#let stat-bar(card, colour) = if card.stats.len() > 0 {
  let cell(stat) = box(inset: (x: 0.6mm, y: 0.6mm))[#text(size: 14pt, weight: "bold", str(stat.value))#h(0.9mm)#caps(stat.label)]
  block(
    width: 100%, fill: colour.lighten(90%), stroke: (top: 0.6pt + colour), radius: (bottom: 2mm), inset: (x: 2mm, y: 1.5mm),
    align(center, par(leading: 0.6mm, card.stats.map(cell).join(h(2.5mm, weak: true)))),
  )
}

#let size-of(card) = (card.at("width", default: 63mm), card.at("height", default: 88mm))

#let standard-face(card) = {
  set text(fill: ink)
  let (width, height) = size-of(card)
  let colour = strong-colour(card.colour)
  let words = words-of(card, colour)
  let kind-line = spread(caps(card.kind, size: 7pt), card.tags.map(tag).join(h(1.8mm, weak: true)))
  let middle = layout(space => {
    let above = block(inset: (bottom: 1.8mm), spacing: 0pt, width: 100%, kind-line)
    let needed = measure(words, width: space.width).height
    let spare = space.height - measure(above, width: space.width).height - needed - if needed > 0pt { 3.4mm } else { 0mm }
    let picture = if card.picture != none { image(card.picture, width: 100%, height: 100%, fit: "cover") } else {
      emblem(card.name, card.symbol, colour)
    }
    // The emblem gives way to long text, but a designer's own picture does not.
    let least = calc.min(20mm, space.height * 0.3)
    if card.picture != none and spare < least {
      let framed = block(height: least, width: 100%, radius: 1.4mm, clip: true, picture)
      let below = block(width: 100%, height: 100%, inset: (top: 2mm), fit(card, words))
      return block(height: space.height, grid(columns: 100%, rows: (auto, auto, 1fr), above, framed, below))
    }
    if spare < 9mm { return fit(card, above + block(spacing: 0pt, inset: (top: 0.8mm), width: 100%, words)) }
    let tall = if needed > 0pt { calc.min(spare, height * 40 / 88) } else { spare }
    above
    block(height: tall, width: 100%, spacing: 0pt, radius: 1.4mm, clip: true, picture)
    block(height: spare - tall + needed + 3.4mm * int(needed > 0pt), width: 100%, spacing: 0pt, inset: (top: 1.4mm), align(horizon, words))
  })
  place(top + left, dx: 2.5mm, dy: 2.5mm, block(width: width - 5mm, height: height - 5mm, {
    set align(start)
    grid(
      columns: 100%, rows: (auto, 1fr, auto),
      title-bar(card, colour), block(width: 100%, height: 100%, inset: (x: 2.2mm, y: 2mm), middle), stat-bar(card, colour),
    )
    place(top + left, rect(width: 100%, height: 100%, radius: 2mm, stroke: 0.9pt + colour))
  }))
}

// It depends on nothing but `card.back` and the game, so that it gives nothing away.
#let standard-back(card) = place(dx: 4mm, dy: 4mm, block(width: size-of(card).first() - 8mm, height: size-of(card).last() - 8mm, {
  let colour = strong-colour("")
  place(block(width: 100%, height: 100%, emblem(card.back, "", colour)))
  place(rect(width: 100%, height: 100%, radius: 1.4mm, stroke: 0.9pt + colour))
  let plate(edge, dy, words) = place(edge + center, dy: dy, block(
    width: 100% - 8mm, height: 10mm, inset: 1.2mm, radius: 1mm, fill: white, stroke: 0.5pt + colour,
    fit(card, align(center + horizon, par(leading: 0.35em, words))),
  ))
  if card.game != "" { plate(top, 4mm, text(dir: direction(card.game), caps(card.game, size: 9pt))) }
  plate(bottom, -4mm, text(dir: direction(card.back), size: 12pt, weight: "bold", card.back))
}))
