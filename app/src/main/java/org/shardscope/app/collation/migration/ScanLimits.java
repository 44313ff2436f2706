package org.shardscope.app.collation.migration;

/**
 * What a check may hold in memory.
 *
 * @param collisions how many to list; all are counted
 * @param memoryBytes for keys; the rest go to disk
 */
public record ScanLimits(int collisions, long memoryBytes) {
    public static final ScanLimits DEFAULT = new ScanLimits(1_000, 64 << 20);

    static final int ROWS_OF_A_COLLISION = 20;
    static final int CHARACTERS_OF_A_COLUMN = 50;
}
