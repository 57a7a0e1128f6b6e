"""How many seeds a batch should have, by what the batches before it took."""

from attrs import define

from rulebender.workbench.lab.runs.batches import Batch, Schedule

_BATCH_SECONDS = 0.4
_BATCH_SECONDS_ON_A_CLUSTER = 1.5  # where each batch also costs the scheduler some time
_LAST_BATCH_SECONDS = 0.03
_MOST_GROWTH = 8  # from one batch to the next, since the first few games say little about the rest
_MOST_SUMMARIES_IN_A_BATCH = 10_000  # which bounds its memory, where few games come out alike


@define
class Pace:
    """`seconds_a_game` is by who is playing. It is shared by all the schedules of an experiment."""

    _schedule: Schedule
    _seconds_a_game: dict[tuple[str, ...], float]
    _is_on_a_cluster: bool = False
    _last_size: int = 0
    _summaries_a_seed: float = 0.0

    def noted(self, batch: Batch) -> Batch:
        self._seconds_a_game[self._schedule.configs[0].players] = batch.seconds / batch.games
        groups = zip(self._schedule.groups, batch.counts, strict=True)
        self._summaries_a_seed = sum(len(group) * len(counts) for group, counts in groups) / len(batch.seeds)
        return batch

    def next_size(self, seeds_left: int, workers: int) -> int:
        configs = self._schedule.configs
        pace = self._seconds_a_game.get(configs[0].players)
        if pace is None:
            return 1
        seconds_a_seed = max(pace, 1e-9) * len(configs)
        seconds = _BATCH_SECONDS_ON_A_CLUSTER if self._is_on_a_cluster else _BATCH_SECONDS
        size = min(seconds / seconds_a_seed, self._most_for_memory())
        if workers > 1:  # the last batches are shorter, so that the workers finish together
            size = min(size, max(seeds_left / (2 * workers), _LAST_BATCH_SECONDS / seconds_a_seed))
        if self._last_size:
            size = min(size, _MOST_GROWTH * self._last_size)
        self._last_size = max(1, int(size))
        return self._last_size

    def _most_for_memory(self) -> float:
        """Until a batch has shown otherwise, every seed is taken to come out in a way of its own."""
        summaries_a_seed = self._summaries_a_seed or sum(map(len, self._schedule.groups))
        return _MOST_SUMMARIES_IN_A_BATCH / summaries_a_seed
