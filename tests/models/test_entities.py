"""From links to entities and their names."""

import math
from itertools import product

import numpy as np
import pytest

from semparse_models.tasks.coreference import clustering
from semparse_models.tasks.coreference.clustering import Clustering, Links
from semparse_models.tasks.coreference.naming import Member, name_entity

NEW = Links([], 1.0, [])


def words(name):
    return frozenset(map(hash, name.lower().split()))


def clustered(*nodes):
    """A node is its links, or its links and its name."""
    found = Clustering()
    for node in nodes:
        links, name = (node, None) if isinstance(node, Links) else node
        found.add(links, name and words(name))
    return found.choices


@pytest.mark.parametrize("seed", range(5))
def test_an_entitys_probability_is_the_sum_over_all_chains_of_links(seed, monkeypatch):
    monkeypatch.setattr(clustering, "_NEGLIGIBLE", 0)
    monkeypatch.setattr(clustering, "_AFFINITY_OF_NEW", 1)
    # A node's last probability is that of linking to itself, which starts an entity.
    tables = [np.random.default_rng([seed, node]).dirichlet([1] * (node + 1)) for node in range(5)]
    expected = np.zeros(5)
    for antecedents in product(*(range(len(table)) for table in tables)):
        node = 4
        while antecedents[node] != node:
            node = antecedents[node]
        expected[node] += math.prod(
            table[at] for table, at in zip(tables, antecedents, strict=True)
        )
    last = clustered(*(Links(list(enumerate(table[:-1])), table[-1], []) for table in tables))[-1]
    assert last == (expected.argmax(), pytest.approx(expected.max()))


def test_a_node_avoids_an_entity_for_whose_members_it_has_no_affinity():
    he = i = Links([(0, 1.0)], 0, [])
    she = Links([(3, 0.7), (1, 0.3)], 0, [(1, -1.0), (3, -1.0)])
    earlier = (NEW, "Tom"), (NEW, "Ana"), he, i
    assert clustered(*earlier, she)[-1].entity == 0
    assert (
        clustered(*earlier, she._replace(affinities=[*she.affinities, (2, -5.0)]))[-1].entity == 1
    )


def test_a_name_keeps_its_entity_against_a_link_to_an_unlike_name():
    to_tom = Links([(0, 0.9), (1, 0.1)], 0, [])
    assert clustered((NEW, "Tom"), (NEW, "Ana Ruiz"), (to_tom, "Ana Ruiz"))[-1].entity == 1


def member(form, head, probability=1.0):
    return Member(form, "organization", head, words(head), probability)


def test_an_entity_has_the_fullest_form_of_its_commonest_name():
    heads = "ACME", "ACME MILLS LTD", "Acme Mills Ltd", "Acme", "Old Red Mill Company"
    members = [member("noun", "firm"), *(member("name", head) for head in heads)]
    assert name_entity(members)[:2] == ("Acme Mills Ltd", "organization")


def test_a_mention_before_the_name_is_only_as_sure_as_the_names_own_link():
    members = [member("noun", "firm"), member("name", "Acme", 0.5), member("pronoun", "it", 0.8)]
    assert name_entity(members).probabilities == [0.5, 1.0, 0.8]


def test_pronouns_and_endless_words_name_nothing():
    assert name_entity([member("pronoun", "it"), member("name", "A" * 500)]).name is None


def test_a_rare_form_that_runs_on_into_another_name_is_not_the_fullest():
    run_on = member("name", "Acme Ltd of Peru")._replace(is_compound=True)
    members = [member("name", "Acme"), run_on, member("name", "Acme Ltd"), member("name", "Acme")]
    assert name_entity(members).name == "Acme Ltd"


def test_a_fuller_form_must_introduce_its_entity_or_be_common():
    heads = ["Ana Ruiz", *["Ana"] * 20, "poor little Ana"]
    assert name_entity([member("name", head) for head in heads]).name == "Ana Ruiz"
