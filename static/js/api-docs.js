// The OpenAPI page. Swagger UI comes with django-ninja, and asks no other site for anything.

const reference = document.getElementById("reference");
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, deepLinking: true, validatorUrl: null, defaultModelsExpandDepth: -1 });
