title: Bread notes
