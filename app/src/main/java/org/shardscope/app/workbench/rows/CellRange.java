package org.shardscope.app.workbench.rows;

/** A rectangle of cells, from where a selection began to where the cursor is. Rows and columns count from 0. */
public record CellRange(int anchorRow, int anchorColumn, int row, int column) {
    public static CellRange of(int row, int column) {
        return new CellRange(row, column, row, column);
    }

    public static CellRange all(RowSource rows) {
        return new CellRange(rows.size() - 1, rows.columns().size() - 1, 0, 0);
    }

    public CellRange extendedTo(int otherRow, int otherColumn) {
        return new CellRange(anchorRow, anchorColumn, otherRow, otherColumn);
    }

    public int top() {
        return Math.min(anchorRow, row);
    }

    public int bottom() {
        return Math.max(anchorRow, row);
    }

    public int left() {
        return Math.min(anchorColumn, column);
    }

    public int right() {
        return Math.max(anchorColumn, column);
    }

    public boolean contains(int cellRow, int cellColumn) {
        return cellRow >= top() && cellRow <= bottom() && cellColumn >= left() && cellColumn <= right();
    }
}
