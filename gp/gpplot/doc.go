// Package gpplot draws what package gp predicts.
//
// [Prediction] shows a model with its data, [Components] the summands of its
// kernel, and [Ranking] how several models compare. Each returns a [Picture],
// which can be saved as PNG, SVG or PDF.
//
// Axes take their names from [gp.Labels], and a column of dates gets a calendar.
// Names are always drawn as plain text. Large data sets are thinned to one point
// for each spot of the picture, so outliers still show.
package gpplot
