"""The questions that the lab answers. Each is a public function, in the module of its name."""
