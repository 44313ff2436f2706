package org.shardscope.app.workbench.run;

/** For a query that may read a row more than the {@code rows} that it shows, and ends in columns that are not for the user. */
public record Paging(int rows, int hiddenColumns) {}
