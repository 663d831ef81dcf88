type: object
properties:
  title: { type: string, example: Walden }
  pages: { type: integer }
