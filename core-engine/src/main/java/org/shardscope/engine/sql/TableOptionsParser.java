package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Collects a table's options and partition clauses, and passes over whatever stands between them. */
final class TableOptionsParser {
    private final Tokens in;
    private final int origin;
    private final List<TableOptions.Option> options = new ArrayList<>();
    private final List<String> engines = new ArrayList<>();
    private boolean partitioned;
    private boolean inPartitions;

    /** @param origin the offset from which the options' places are counted */
    TableOptionsParser(Tokens in, int origin) {
        this.in = in;
        this.origin = origin;
    }

    TableOptions result() {
        return new TableOptions(options, engines, partitioned);
    }

    /** Takes one option, or else one token or pair of brackets. */
    void step() {
        int start = in.peek().start();
        partitioned |= in.at("partition", "by");
        inPartitions |= in.at("partition");
        if (in.accept("default") && !in.atAny("charset", "character", "char", "collate")) {
            return;
        }
        if (SessionParser.acceptCharset(in)) {
            named("charset", start);
        } else if (in.accept("collate")) {
            named("collate", start);
        } else if (in.accept("engine")) {
            if (engine()) {
                add("engine", engines.getLast().toLowerCase(Locale.ROOT), start);
            }
        } else if (in.atAny(
                        "comment", TableOptions.COUNTER, "stats_persistent", "stats_auto_recalc", "stats_sample_pages")
                || (in.atName() && in.peek(1).key().equals("="))) {
            String name = in.take().value().toLowerCase(Locale.ROOT);
            if (in.accept("=") || in.at(Token.Kind.STRING) || in.at(Token.Kind.INTEGER)) {
                String value = in.peek().value();
                in.skip();
                add(name, value, start);
            }
        } else if (inPartitions && in.at("(")) {
            partitions();
        } else {
            in.skip();
        }
    }

    /** CHARSET may also have been the name of a column or a key. */
    private void named(String name, int start) {
        in.accept("=");
        if (in.atName() || in.at(Token.Kind.STRING) || in.at("binary")) {
            add(name, in.lowerCaseName(), start);
        }
    }

    private void add(String name, String value, int start) {
        options.add(new TableOptions.Option(name, value, start - origin, in.previousEnd() - origin));
    }

    /** After the word ENGINE, which may also have been the name of a column or a key. */
    private boolean engine() {
        in.accept("=");
        return (in.atName() || in.at(Token.Kind.STRING))
                && engines.add(in.take().value());
    }

    /** A table takes the engine of its partitions. */
    private void partitions() {
        int open = 0;
        do {
            if (in.accept("(")) {
                open++;
            } else if (in.accept(")")) {
                open--;
            } else if (in.acceptAny("partition", "subpartition")) {
                in.accept("engine");
            } else if (in.accept("engine")) {
                engine();
            } else {
                in.skip();
            }
        } while (open > 0);
    }
}
