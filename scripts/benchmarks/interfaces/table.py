"""The rows as they are measured, and then the gaps in order and the growth at ten times the size."""

from dataclasses import dataclass
from itertools import combinations
from statistics import median

WORST = 12


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0  # at the peak, where the job has a process of its own


def middle(costs):
    costs = list(costs)
    return Cost(median(each.seconds for each in costs), median(each.megabytes for each in costs))


@dataclass(frozen=True)
class Row:
    job: str
    size: int  # in the unit that `job` names with {}
    interface: str
    ours: Cost
    baseline: Cost
    against: str

    @property
    def ratio(self):
        return self.baseline.seconds / self.ours.seconds

    def __str__(self):
        memory = f"{self.ours.megabytes:.0f}" if self.ours.megabytes else ""
        figures = f"{self.ours.seconds:9.3f}{memory:>6}{self.baseline.seconds:10.3f}{self.ratio:8.2f}x"
        return f"{self.job.format(f'{self.size:,}'):46}{self.interface:8}{figures}  {self.against}"


class Table:
    def __init__(self, interfaces):
        self.interfaces = list(interfaces)
        self.rows, self.failures = [], []

    def begin(self, title):
        print(f"\n{title}\n{'':54}{'seconds':>9}{'MB':>6}{'baseline':>10}{'faster':>9}", flush=True)

    def add(self, job, interface, ours, baseline, against, size=0):
        self.rows.append(Row(job, size, interface, ours, baseline, against))
        print(self.rows[-1], flush=True)

    def fail(self, job, interface, reason):
        self.failures.append(f"{job:46}{interface:8}FAILED: {reason}")
        print(self.failures[-1], flush=True)

    def conclude(self):
        self.begin("The gaps: most seconds lost against the baseline")
        behind = [row for row in self.rows if row.ratio < 1]
        for row in sorted(behind, key=lambda row: row.baseline.seconds - row.ours.seconds)[:WORST]:
            print(row)
        print(f"\n{'At ten times the size':54}{'time':>9}{'memory':>9}")
        for small, large in combinations(self.rows, 2):
            if (small.job, small.interface, 10 * small.size) == (large.job, large.interface, large.size or None):
                memory = f"{large.ours.megabytes / small.ours.megabytes:8.1f}x" if small.ours.megabytes else ""
                title = small.job.format(f"{small.size:,} to {large.size:,}")
                print(f"{title:46}{small.interface:8}{large.ours.seconds / small.ours.seconds:8.1f}x{memory}")
        print(*self.failures, sep="\n")
