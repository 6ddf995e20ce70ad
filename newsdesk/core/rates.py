"""Limits on how often something may be tried. They are counted in the database, so they hold across processes."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from newsdesk.core.models import Attempts


@dataclass(frozen=True, slots=True)
class Limit:
    name: str
    tries: int
    within: timedelta

    @transaction.atomic
    def take(self, *subject: str) -> timedelta | None:
        """Count one try. If it is one too many, say how long to wait."""
        now = timezone.now()
        attempts, _ = Attempts.objects.select_for_update().get_or_create(
            key=self._key(subject), defaults={"until": now}
        )
        if attempts.until <= now:
            attempts.count, attempts.until = 0, now + self.within
        if attempts.count >= self.tries:
            return attempts.until - now
        attempts.count += 1
        attempts.save()
        return None

    def give_back(self, *subject: str) -> None:
        Attempts.objects.filter(key=self._key(subject), count__gt=0).update(count=F("count") - 1)

    def clear(self, *subject: str) -> None:
        Attempts.objects.filter(key=self._key(subject)).delete()

    def _key(self, subject: tuple[str, ...]) -> str:
        # Hashed, because people type their password into the name field.
        return hashlib.sha256(ascii((self.name, *subject)).encode()).hexdigest()


def forget_old() -> None:
    Attempts.objects.filter(until__lt=timezone.now()).delete()
