import sys
from pathlib import Path

from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[3]
sys.path.append(str(ROOT / "examples"))

# Seeded, so that a failure repeats. `--hypothesis-profile long` makes a run longer.
settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=10_000)
settings.load_profile("quick")
