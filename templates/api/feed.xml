<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ desk.language }}">
  <id>urn:newsdesk:category:{{ category.key }}</id>
  <title>{{ category.path }}</title>
  <updated>{{ updated|date:"c" }}</updated>
  <author><name>{{ desk.name }}</name></author>
  <link rel="self" href="{{ url }}"/>
  {% for entry in entries %}{% with article=entry.article %}
  <entry>
    <id>urn:newsdesk:{{ article.key }}</id>
    <updated>{{ entry.changed|date:"c" }}</updated>
    {% if entry.link %}<link href="{{ entry.link }}"/>{% endif %}
    {% if article.status == "withdrawn" %}
    <title>Withdrawn</title>
    <category scheme="urn:newsdesk:status" term="withdrawn"/>
    <content type="text">The source has withdrawn this article.</content>
    {% else %}
    <title>{% firstof article.title article.body|truncatechars:80 %}</title>
    {% if article.published %}<published>{{ article.published|date:"c" }}</published>{% endif %}
    {% if article.source %}<author><name>{{ article.source }}</name></author>{% endif %}
    {% for node in article.categories %}<category term="{{ node.code }}" label="{{ node.path }}"/>{% endfor %}
    <content type="html">{% filter force_escape %}{{ article.body|linebreaks }}{% endfilter %}</content>
    {% endif %}
  </entry>
  {% endwith %}{% endfor %}
</feed>
