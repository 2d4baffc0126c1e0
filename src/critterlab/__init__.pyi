from .errors import CritterlabError as CritterlabError
from .lab.demo import demo as demo
from .lab.evaluate import evaluate as evaluate
from .lab.evolve import evolve as evolve
from .lab.list import list as list
from .lab.publish import publish as publish
from .lab.run import open_run as open_run
from .lab.show import show as show
