// Boards, pieces and reference cards. As on the cards, colour only decorates.
#import "face.typ": badge, caps, directed, direction, fit, fonts, glyph, ink, strong-colour, with-icons

#let job = json("job.json")
#let cutting = 0.3pt + luma(55%)

#set document(title: job.title, date: none)
#set page(paper: job.paper, margin: (top: 17mm, bottom: 10mm, x: 10mm), header-ascent: 6mm)
#set text(font: fonts, size: 9pt, lang: "en", fill: ink)
#show: with-icons.with(job.icons)

// Shrinks like `fit`, but a word that is too wide for its line is not broken, and so counts too.
#let fitted(name, words, draw) = layout(space => {
  let widest = calc.max(1pt, ..words.split().map(word => measure(draw(word)).width))
  let factor = calc.min(1, space.width / (widest + 0.1pt))
  if factor < 1 { [#metadata((name, factor))<shrunk>] }
  let wide = block(width: space.width / factor, height: space.height / factor, fit((name: name), text(dir: direction(words), draw(words))))
  scale(factor * 100%, reflow: true, wide)
})

#let heading-line(what, advice) = block(height: 4mm, width: 100%, clip: true, outset: (y: 1mm), text(size: 8pt, grid(
  columns: (1fr, auto), column-gutter: 4mm,
  [#strong(what)#h(2.5mm)#job.title], advice,
)))

// ---------------------------------------------------------------- boards

#let space(board, cell, size) = {
  let colour = strong-colour(cell.colour)
  let tint = if cell.colour != "" { rgb(cell.colour).lighten(90%) }
  let name = words => par(leading: 0.3em, text(size: calc.clamp(size.pt() / 12, 6, 13) * 1pt, weight: "bold", fill: colour, words))
  block(width: size, height: size, fill: tint, stroke: 0.9pt + ink, inset: size / 25, {
    block(width: 100%, height: 50%, fitted(board, cell.name, name))
  })
}

// What to join to each edge is written beside that edge, on the part that is trimmed off.
#let joins(tile, width, height) = {
  let note(number) = text(size: 7pt, fill: luma(30%))[part #number joins here]
  let beside(number, dx, dy, angle) = if number != none {
    place(center + horizon, dx: dx, dy: dy, rotate(angle, box(width: 30mm, align(center, note(number)))))
  }
  beside(tile.above, 0mm, -height / 2 - 2mm, 0deg)
  beside(tile.below, 0mm, height / 2 + 2mm, 0deg)
  beside(tile.left, -width / 2 - 2mm, 0mm, -90deg)
  beside(tile.right, width / 2 + 2mm, 0mm, 90deg)
}

#for tile in job.tiles {
  let size = tile.size * 1mm
  let (width, height) = (tile.rows.first().len() * size, tile.rows.len() * size)
  let header = if tile.total == 1 { heading-line(tile.board, none) } else {
    heading-line([#tile.board, part #tile.number of #tile.total], [Trim along the edges that join, and tape them from behind.])
  }
  page(flipped: tile.is_sideways, header: header, place(center + horizon, block(width: width, height: height, {
    set align(top + left)
    for (y, cells) in tile.rows.enumerate() {
      for (x, cell) in cells.enumerate() { place(dx: x * size, dy: y * size, space(tile.board, cell, size)) }
    }
    joins(tile, width, height)
  })))
}

// ---------------------------------------------------------------- pieces

// Not darkened as on a card, since players call a piece by its colour.
#let own-colour(piece) = if piece.colour == "" { strong-colour("") } else { rgb(piece.colour) }

#let emblem(piece, size) = {
  let colour = own-colour(piece)
  let is-light = oklch(colour).components().first() > 62%
  align(center, badge(glyph(piece.symbol, size * 0.66, if is-light { ink } else { white }), size, fill: colour, stroke: 0.4pt + ink))
}

#let caption(piece, words, height, ..style) = block(width: 100%, height: height, fitted(piece.name, words, it => {
  align(center + horizon, par(leading: 0.25em, text(..style, it)))
}))

#let token(piece) = block(
  width: 18mm, height: 18mm, inset: 1mm, stroke: cutting, fill: own-colour(piece).lighten(88%),
  if piece.detail == "" {
    stack(spacing: 0.6mm, emblem(piece, 10mm), caption(piece, piece.name, 5.4mm, size: 7pt, weight: "bold"))
  } else {
    let name = caption(piece, piece.name, 4.4mm, size: 6.5pt, weight: "bold")
    stack(spacing: 0.3mm, emblem(piece, 8mm), name, caption(piece, piece.detail, 3mm, size: 6pt))
  },
)

// Folded in the middle it is a tent, whose two flaps overlap as its base.
#let standee(piece) = {
  let side = block(width: 22mm, height: 30mm, inset: (x: 1mm, y: 1.5mm), fill: own-colour(piece).lighten(88%), stack(
    spacing: 0.8mm,
    emblem(piece, 13mm),
    caption(piece, piece.name, 6.6mm, size: 9.5pt, weight: "bold"),
    caption(piece, piece.detail, 5.6mm, size: 6.5pt),
  ))
  let flap = block(width: 22mm, height: 14mm)
  block(width: 22mm, height: 88mm, breakable: false, {
    stack(flap, rotate(180deg, side), side, flap)
    for y in (14mm, 44mm, 74mm) { place(top, dy: y, line(length: 100%, stroke: (thickness: 0.5pt, dash: "dashed"))) }
    place(top, rect(width: 100%, height: 100%, stroke: cutting))
  })
}

// The pieces touch, so that one cut serves two.
#let sheet(pieces, draw, across) = if pieces.len() > 0 {
  let named(it) = if it.detail == "" { it.name } else [#it.name (#it.detail)]
  block(sticky: true, below: 2.5mm, text(size: 8pt, pieces.map(it => [#it.count~×~#named(it)]).join([, ])))
  let copies = pieces.map(it => (draw(it),) * it.count).flatten()
  for row in copies.chunks(across) { block(spacing: 0pt, breakable: false, stack(dir: ltr, ..row)) }
  v(5mm, weak: true)
}

#if job.pieces.len() > 0 {
  let (standees, tokens) = (job.pieces.filter(it => it.stands), job.pieces.filter(it => not it.stands))
  let folding = if standees.len() > 0 [ Fold on the dashed ones, and glue one flap over the other.]
  page(header: heading-line([Pieces], [Cut on the solid lines.#folding]), {
    sheet(standees, standee, 8)
    sheet(tokens, token, 10)
  })
}

// ---------------------------------------------------------------- reference cards

// A few words before a colon are its heading.
#let paragraph(words) = {
  let parts = words.match(regex("^([^:.]{1,30}:) ([\s\S]*)$"))
  directed(words, par(if parts == none { words } else [#strong(parts.captures.at(0)) #parts.captures.at(1)]))
}

#let reference(card) = block(width: job.card.width * 1mm, height: job.card.height * 1mm, stroke: cutting, inset: 3.5mm, {
  // A word too wide for a line may break anywhere, rather than run off the card.
  show regex("[^\s\u{200b}]{20,}"): word => word.text.clusters().join(sym.zws)
  let title = text(size: 12pt, weight: "bold", fill: white, directed(card.name, card.name))
  grid(
    columns: 100%, rows: (8mm, 1fr), row-gutter: 2.8mm,
    block(width: 100%, height: 100%, fill: strong-colour(""), radius: 1.4mm, inset: (x: 2.5mm, y: 1mm), fit(card, align(horizon, title))),
    block(width: 100%, height: 100%, fit(card, {
      set text(size: 10pt)
      set par(leading: 0.48em, spacing: 3.4mm)
      for words in card.paragraphs { paragraph(words) }
    })),
  )
})

#for cards in job.cards.chunks(job.across * job.down) {
  page(header: heading-line([Reference cards], none), grid(columns: job.across, ..cards.map(reference)))
}

#context [#metadata(counter(page).final().first())<pages>]
