// One picture by itself, to find those that cannot be read.
#image(sys.inputs.path, width: 10mm)
