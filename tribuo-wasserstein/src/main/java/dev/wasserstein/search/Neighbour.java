package dev.wasserstein.search;

/**
 * One item that a search found.
 *
 * @param index the item's position in the order in which the items were added
 * @param distance its exact distance W<sub>p</sub> to the query
 */
public record Neighbour(int index, double distance) {}
