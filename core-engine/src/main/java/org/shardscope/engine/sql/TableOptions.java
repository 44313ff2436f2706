package org.shardscope.engine.sql;

import java.util.List;
import java.util.Optional;

/**
 * What a CREATE TABLE or an ALTER TABLE says of the table as a whole.
 *
 * @param engines each storage engine that it names, for the table or for a partition, as written
 * @param partitioned whether it has PARTITION BY
 */
public record TableOptions(List<Option> list, List<String> engines, boolean partitioned) {
    static final String COUNTER = "auto_increment";

    /**
     * The name is in lower case, with "charset" for its synonyms. So is the value of a charset, collation or engine. The
     * offsets are into {@link CreateTable#tail()}.
     */
    public record Option(String name, String value, int start, int end) {}

    public TableOptions {
        list = List.copyOf(list);
        engines = List.copyOf(engines);
    }

    /** The last that has the name, as that is the one that counts. */
    public Optional<Option> find(String name) {
        return list.reversed().stream()
                .filter(option -> option.name().equals(name))
                .findFirst();
    }

    public Optional<String> value(String name) {
        return find(name).map(Option::value);
    }
}
