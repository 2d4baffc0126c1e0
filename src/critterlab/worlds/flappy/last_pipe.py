"""Past the last pipe the rays see nothing, a sight that a bird meets only once in a course."""

from critterlab.worlds.world import Measures

_TIMES_ITS_SHARE = 3  # the first 36 pipes are easier, so a late pipe kills a little more anyway
_CHANCE = 0.001


def last_pipe_remarks(measures: Measures) -> list[str]:
    crashes, there = int(measures["crashed"].sum()), int(measures["crashed_on_last_pipe"].sum())
    if there < 2:
        return []
    from scipy.special import bdtrc  # the chance of more than k successes in n trials

    share = (there + measures["completed"].sum()) / measures["pipes"].sum()
    if there < _TIMES_ITS_SHARE * share * crashes or bdtrc(there - 1, crashes, share) > _CHANCE:
        return []
    return [
        f"The last pipe kills more than its share: {there:,} of {crashes:,} crashes, "
        f"where about {share * crashes:.1f} would be fair."
    ]
