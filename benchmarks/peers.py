"""The usual tools, each as a function from a loaded picture to labels."""

import cv2
from skimage import color, graph, segmentation
from sklearn.cluster import KMeans

import segwidgets as sw


def opencv(pixels, k=300):
    """OpenCV's graph segmentation. It takes uint8 pixels."""
    return cv2.ximgproc.segmentation.createGraphSegmentation(0.8, k, 100).processImage(pixels)


def felzenszwalb(image, scale=300):
    return segmentation.felzenszwalb(image, scale=scale, sigma=0.8, min_size=image.size // 3 // 500)


def slic_cuts(image, thresholds):
    """SLIC superpixels, then `cut_threshold` on their mean L*a*b* colours."""
    labels = segmentation.slic(image, n_segments=400, compactness=10, start_label=0)
    rag = graph.rag_mean_color(color.rgb2lab(image), labels)
    return [graph.cut_threshold(labels, rag, threshold, in_place=False) for threshold in thresholds]


def kmeans(image, k):
    """The connected regions of scikit-learn's k-means in L*a*b*."""
    classes = KMeans(k, n_init=1, random_state=0).fit_predict(color.rgb2lab(image).reshape(-1, 3))
    return sw.label(classes.reshape(image.shape[:2]))
