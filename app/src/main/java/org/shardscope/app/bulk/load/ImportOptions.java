package org.shardscope.app.bulk.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Map;

/**
 * What the user has said of a file.
 *
 * @param mapping the table's column for a name in the file, or an empty text to skip it. Other names go to the column that they spell
 * @param skip how many of its first rows are left out, as when they have been loaded already
 */
public record ImportOptions(Charset encoding, Map<String, String> mapping, Map<Doubt, Boolean> answers, long skip) {
    public static final ImportOptions USUAL = new ImportOptions(UTF_8, Map.of(), Map.of(), 0);
}
