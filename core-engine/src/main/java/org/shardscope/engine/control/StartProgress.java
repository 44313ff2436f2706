package org.shardscope.engine.control;

/** What a starting cluster is doing, and about how much of the start is done, from 0 to 1. */
public record StartProgress(String message, double fraction) {}
