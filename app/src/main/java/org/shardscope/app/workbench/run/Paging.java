package org.shardscope.app.workbench.run;

/** For a query that reads one row more than it shows, and ends in columns that are not for the user. */
public record Paging(int rows, int hiddenColumns) {}
