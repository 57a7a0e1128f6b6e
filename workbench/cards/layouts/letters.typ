// One letter to a page, to find those that no font has.
#import "face.typ": fonts
#set page(width: 20pt, height: 20pt, margin: 0pt)
#set text(font: fonts)
#for letter in json(bytes(sys.inputs.letters)) { page(place(letter)) }
