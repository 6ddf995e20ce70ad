import pytest

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import receive
from tests.articles.test_revisions import DAM, STRIKE

pytestmark = pytest.mark.postgres


def test_copies_lead_to_the_earliest_article(new_article):
    first = new_article("Halden dam opens", DAM)
    copies = [new_article("Halden dam opens", DAM), new_article("New title", f"HALDEN (Wire) - {DAM}")]
    assert [copy.duplicate_of_id for copy in copies] == [first.pk] * 2
    assert new_article("Halden dam opens", STRIKE).duplicate_of_id is None


def test_copies_are_found_within_a_batch_but_not_across_desks(new_article, other_desk):
    new_article("Dam", DAM)
    items = [IncomingArticle(title=title, body=DAM, external_id=title) for title in ("Dam", "Power")]
    first, second = (receipt.article for receipt in receive(other_desk, "wire", items))
    second.refresh_from_db()
    assert (first.duplicate_of_id, second.duplicate_of_id) == (None, first.pk)


def test_text_without_spaces_is_compared_too(new_article):
    text = (
        "哈尔登大坝经过六年建设于周一启用将为山谷中的四万户家庭供电运营商表示两台涡轮机已通过测试第三台将于春季投入使用"
    )
    first = new_article("大坝启用", text)
    assert new_article("大坝启用", f"{text}完").duplicate_of_id == first.pk


def test_a_batch_takes_a_fixed_number_of_queries(desk, django_assert_max_num_queries):
    items = [
        IncomingArticle(title=f"Dam {n}", body=f"{DAM} {n}", external_id=str(n), source="Wire") for n in range(100)
    ]
    with django_assert_max_num_queries(20):
        receive(desk, "wire", items)
