"""Read the names that learning management systems give to the entries of a download."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

from dateutil.parser import parse

# "Full Name_1234_assignsubmission_file", then "_" or a folder's or file's name.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_")
# "Title_user_attempt_2024-09-24-21-26-05", then "_file", or ".txt" for the attempt's receipt.
BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<date>\d{4}(?:-\d\d){5})(?P<receipt>\.txt$)?")
# "1234-56789 - Full Name - Sep 24, 2024 926 PM". A group's name is followed by the member's.
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?:.+? - )??(?P<day>[^-]*\d{4}|[\d-]{10}),? "
    r"(?P<hour>\d\d?)\D?(?P<minute>\d\d)(?P<half>\s?[AP]M)?",
    re.IGNORECASE,
)
DATE = r"\g<day> \g<hour>:\g<minute>\g<half>"
# "surnamefirst_LATE_1234_56789_file", where 56789 numbers the upload; or "…_1234_text.html".
# A name keeps the combining marks of scripts such as Hindi and Thai, which \w leaves out.
CANVAS_ID = (
    r"(?P<late>LATE_|late_)?(?P<id>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d{0,19})_"
    r"(?:(?P<upload>[1-9]\d{0,19})_.|(?:text|link)\.html$)"
)
CANVAS = re.compile(r"(?:(?P<name>[\w\x80-\U0010ffff]*?)_)??" + CANVAS_ID)
GROUP_WORD = re.compile(r"(?<![^\W\d_])(group|groupe|gruppe|grupo|gruppo|groep|team)(?![^\W\d_])")


@dataclass(frozen=True)
class Sender:
    """What an entry's name says. `student` is unique in the class.

    `upload` grows with each upload or attempt of one student, and is 0 if the name has none.
    `name` is the student's or the group's, as the system wrote it.
    """

    student: str
    lms_id: str = ""
    late: bool | None = None
    upload: int = 0
    system: str = ""
    name: str = ""


def read_senders(entries: Collection[str]) -> dict[str, Sender]:
    """The senders of the entries that an LMS named. Some names make sense only side by side."""
    senders: dict[str, Sender] = {}
    for read in (_moodle, _blackboard, _brightspace, _canvas):
        senders |= read([entry for entry in entries if entry not in senders])
    return senders


def named_entries(paths: Collection[str]) -> dict[str, tuple[str, Sender]]:
    """For each path in a download, its first part that an LMS named, and who sent that."""
    senders = read_senders({part for path in paths for part in path.split("/")})
    named = ((path, next(filter(senders.get, path.split("/")), "")) for path in paths)
    return {path: (entry, senders[entry]) for path, entry in named if entry}


def sender_of(path: str) -> Sender | None:
    """Who sent the file at this path of a download, as far as the path alone can tell."""
    return next((sender for _, sender in named_entries([path]).values()), None)


def own_name(entry: str) -> str:
    """A file's name as its student had it, without what the LMS has added."""
    if not (sender := sender_of(entry)):
        return entry
    if sender.system == "canvas":  # Canvas adds "-1" to a name that it has seen before
        return re.sub(r"-\d+(?=\.\w+$)", "", entry.split(f"_{sender.upload}_", 1)[-1])
    return re.sub(r".*?_assignsubmission_[a-z]+_|.*?_attempt_[\d-]{19}_|.* - ", "", entry, count=1)


def is_receipt(entry: str) -> bool:
    """Whether this is the note that Blackboard writes about an attempt."""
    return bool((match := BLACKBOARD.match(entry)) and match["receipt"])


def is_group_name(name: str) -> bool:
    """Whether a name says that it is a group's. Most systems give no other sign."""
    return bool(GROUP_WORD.search(name.lower()))


def _moodle(entries: list[str]) -> dict[str, Sender]:
    senders = {}
    for match in filter(None, map(MOODLE.match, entries)):
        name, number = match["name"], match["id"] or ""
        lms_id = "" if is_group_name(name) else number  # a group's number is not a student's ID
        senders[match.string] = Sender(_join(name, number), lms_id, system="moodle", name=name)
    return senders


def _blackboard(entries: list[str]) -> dict[str, Sender]:
    """Both the title and the user may hold underscores, so only the two together are unique."""
    matches = list(filter(None, map(BLACKBOARD.match, entries)))
    words = zip(*(match["who"].split("_")[:-1] for match in matches), strict=False)
    title = "_".join(word[0] for word in takewhile(lambda word: len(set(word)) == 1, words))
    senders = {}
    for match in matches:
        user, date = match["who"].removeprefix(f"{title}_"), int(match["date"].replace("-", ""))
        senders[match.string] = Sender(match["who"], user, None, date, "blackboard", user)
    return senders


def _brightspace(entries: list[str]) -> dict[str, Sender]:
    senders = {}
    for match in filter(None, map(BRIGHTSPACE.match, entries)):
        try:
            date = int(f"{parse(match.expand(DATE)):%Y%m%d%H%M%S}")
        except ValueError:  # a month in another language: the files' own dates must serve
            date = 0
        name, user = match.group("name", "id")
        senders[match.string] = Sender(_join(name, user), user, None, date, "brightspace", name)
    return senders


def _canvas(entries: list[str]) -> dict[str, Sender]:
    readings = {entry: found for entry in entries if (found := _canvas_readings(entry))}
    sure = [found[0].upload for found in readings.values() if len(found) == 1 and found[0].upload]
    typical = median(sure) if sure else 0
    senders = {entry: _likeliest(found, typical) for entry, found in readings.items()}
    # Canvas never gives two uploads one number. A shared one is something else, such as a date.
    uses = Counter(sender for sender, _ in {(s, PurePosixPath(e).stem) for e, s in senders.items()})
    return {entry: s for entry, s in senders.items() if not s.upload or uses[s] == 1}


def _canvas_readings(entry: str) -> list[Sender]:
    """Two, if "team_4_101_9001_hw" could be from a group, or be team's file "9001_hw"."""
    readings = []
    if match := CANVAS.match(entry):
        readings.append(_canvas_sender(match["name"] or "", match))
        after = re.compile(CANVAS_ID).match(entry, match.end("id") + 1)
        if after and match["id"].isdigit() and not match["late"]:
            readings.append(_canvas_sender(readings[0].student, after))
    return readings


def _canvas_sender(name: str, match: re.Match[str]) -> Sender:
    sender = Sender(_join(name, match["id"]), match["id"], bool(match["late"]))
    return replace(sender, upload=int(match["upload"] or 0), system="canvas", name=name)


def _likeliest(readings: list[Sender], typical: float) -> Sender:
    """The uploads to one assignment have numbers of one size, which is above the users'."""
    person, group = readings[0], readings[-1]
    if person is group:
        return person
    if typical and group.upload:
        return min(readings, key=lambda sender: abs(math.log(sender.upload / typical)))
    is_no_user = not 100 <= int(person.lms_id) <= person.upload
    return group if is_no_user and not 0 < group.upload <= person.upload else person


def _join(name: str, number: str) -> str:
    return "_".join(filter(None, (name, number)))
