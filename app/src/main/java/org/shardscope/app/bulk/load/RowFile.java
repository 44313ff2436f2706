package org.shardscope.app.bulk.load;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** One pass over a file's rows. */
interface RowFile extends Closeable {
    /** What follows a value in which bytes could not be read. */
    String NOT_TEXT = "is not text in the file's encoding. Say which that is, such as windows-1252";

    /** Opens the file's text anew. */
    interface Text {
        BufferedReader open() throws IOException;
    }

    /** The file's own names for its columns. */
    List<String> names();

    /** False at the end. After a {@link BadValue} the next row can be read. */
    boolean next() throws IOException, BadValue;

    /** Where the row begins, counted from 1. */
    long line();

    /** A cell as the file has it. */
    String written(int cell);

    String literal(int cell, TargetColumn column, Interpretation readings) throws IOException, BadValue;

    /** Says that the table could take a row of only NULLs. */
    default void expectRowsOfNulls() throws IOException {}

    default boolean pointIsUsual() {
        return true;
    }

    /** What has been passed over, as sentences. */
    default List<String> notes() {
        return List.of();
    }
}
