"""A workspace with a few known clicks, which tests only read."""

from functools import cache

from city_database import BERLIN, MUNICH, PARIS, PARIS_TEXAS, TOKYO
from clicking import FIREFOX, GOOGLEBOT, IPHONE, click, visitor
from harness import TARGET

VARIANT = TARGET + "/variant"
# Of people. One more is a bot's.
CLICKS = 10


@cache
def campaign_in(installation):
    """As the workspace's owner."""
    team = installation.new_team()
    mail = "utm_source=newsletter&utm_medium=email&utm_campaign=spring&utm_content=header"
    ad = "utm_source=google&utm_medium=cpc&utm_campaign=spring&utm_term=shoes"
    team.create(f"{TARGET}?{mail}", custom_alias="letter", title="Newsletter", tags=["spring", "owned"])
    team.create(f"{TARGET}?{ad}", custom_alias="advert", title="=Ad", tags=["spring"])
    team.create(custom_alias="poster", split=[{"long_url": VARIANT + end, "weight": 1} for end in "ab"])
    from_search = {"Referer": "https://search.example/"}
    click(
        installation.admin,
        [
            ("letter", visitor(BERLIN, IPHONE)),
            ("letter", visitor(BERLIN, IPHONE)),
            ("letter", visitor(MUNICH, IPHONE)),
            ("letter", visitor(MUNICH, FIREFOX)),
            ("letter", visitor(PARIS, FIREFOX)),
            ("letter", visitor(BERLIN, GOOGLEBOT)),
            ("advert", visitor(BERLIN, IPHONE) | from_search),
            ("advert", visitor(PARIS_TEXAS, FIREFOX) | from_search),
            ("advert", visitor(TOKYO, IPHONE) | from_search),
            ("poster?qr", visitor(TOKYO, IPHONE)),
            ("advert", {}),
        ],
    )
    return team
