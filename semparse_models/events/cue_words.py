"""The classes of English words that bear on whether an event happened.

The classes of governors follow Karttunen's implicative verbs (1971) and Kiparsky and Kiparsky's
factives (1970). A governor in none of them leaves the decision to the model's factuality.
"""


def _words(listing: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in listing.split())


NEGATIVE_ADVERBS = _words("not n't nt never neither nor no_longer no_more nowhere")
#: After these, "not" denies nothing: "not only hired a curator".
EXCLUSIVES = _words("only just merely simply")
NEGATIVE_DETERMINERS = _words("no none nobody nothing neither noone")
#: Adverbs of an event that was narrowly missed.
NEAR_MISSES = _words("almost nearly")
HEDGES = _words(
    "maybe perhaps possibly probably allegedly reportedly supposedly presumably hopefully likely"
)
#: Under negation, these modals say that the event does not happen. The others leave it open.
FIRM_MODALS = _words("can ca cannot could will wo 'll would 'd shall sha")
CONDITIONS = _words("if unless whether provided providing assuming lest in_case as_if as_though")
#: In the present tense, their clause is still to come or only habitual: "once it is sold".
TIMES = _words("when whenever once after before until till")
#: Of those, the ones whose clause may tell of a habit, which does happen: "when it rains".
HABITUAL_TIMES = _words("when whenever")
#: Their object is an event that took place: "after the sale".
TIME_PREPOSITIONS = _words("after since following during")
#: Prepositions and conjunctions whose clause did not happen.
EXCLUSIONS = _words("without instead_of rather_than")

#: "completed the sale": these tell of a stage of an event.
ASPECTUALS = _words("happen begin start continue proceed finish complete resume end")
#: "managed to buy": the event happened if, and only if, its governor did.
IMPLICATIVES = ASPECTUALS | _words("manage dare bother succeed keep force compel cause make able")
#: "failed to buy": if the governor happened, the event did not.
NEGATIVE_IMPLICATIVES = _words(
    "fail failure refuse refusal decline forget neglect avoid prevent refrain unable deny cancel "
    "abandon reject block terminate scrap"
)
#: "plans to buy", "considered a sale": the event is in view, and no more.
PROSPECTS = _words(
    "plan intend intention aim want wish hope expect try attempt seek agree agreement offer bid "
    "propose proposal promise consider discuss explore negotiate negotiation talk study approve "
    "approval authorize recommend urge ask request demand require need threaten option right "
    "intent interested willing ready due likely unlikely possible possibility doubt pretend "
    "imagine suspect allege accuse claim rumor rumour speculation predict forecast fear "
    "effort"
)
#: "said that it bought": the writer passes the event on as news, unless the saying is in doubt.
REPORTS = _words("say announce report confirm tell add state note write explain show mean")
#: "a report that it bought": as a noun, these pass on what the writer does not vouch for.
HEARSAY = _words("report suggestion allegation belief")
#: "did not know that it had bought": the event happened, whatever becomes of its governor.
FACTIVES = _words(
    "know realize realise regret discover learn notice remember forget reveal admit disclose "
    "aware glad sorry happy surprised"
)
#: "the proposed sale"
PROSPECTIVE_ADJECTIVES = _words(
    "proposed planned possible potential pending prospective future expected intended alleged "
    "rumored rumoured attempted any further upcoming"
)
#: "the failed sale"
THWARTED_ADJECTIVES = _words("failed cancelled canceled abandoned aborted unsuccessful")
