"""One call for each widget. Every control is a keyword, and an attribute of the widget."""

from .ants import AntColonyWidget as ant_colony
from .examples import SupervisedWidget as supervised
from .fields import AnnealingWidget as annealing
from .fields import DenoisingWidget as denoising
from .frame import Widget
from .merging import HomogeneityWidget as homogeneity
from .merging import MergeTreeWidget as merge_tree
from .methods import CompareWidget as compare
from .methods import PipelineWidget as pipeline
from .scanning import LabelingWidget as labeling
from .spins import IsingWidget as ising
from .spins import NeighborhoodsWidget as neighborhoods

__all__ = [
    "Widget",
    "annealing",
    "ant_colony",
    "compare",
    "denoising",
    "homogeneity",
    "ising",
    "labeling",
    "merge_tree",
    "neighborhoods",
    "pipeline",
    "supervised",
]
