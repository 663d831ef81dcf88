openapi: 3.0.3
info: { title: Library, version: '1', description: 'Lends **books**. See the [rules](/rules).' }
paths:
  /books/{id}:
    get:
      summary: Get a book
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
      responses:
        '200':
          description: The book
          content:
            application/json:
              schema: { $ref: 'book.yaml' }
