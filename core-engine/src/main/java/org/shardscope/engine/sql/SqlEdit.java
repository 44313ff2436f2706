package org.shardscope.engine.sql;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Replaces some of a statement's tokens, and leaves the rest as it was written. Tokens keep their first numbers. */
public final class SqlEdit {
    private record Change(int end, String text) {}

    private final String sql;
    private final List<Lexeme> words;
    private final Map<Integer, Change> changes = new TreeMap<>();

    public SqlEdit(String sql, Dialect dialect) {
        this.sql = sql;
        words = Lexeme.scan(sql, dialect);
    }

    public int size() {
        return words.size();
    }

    public Lexeme word(int index) {
        return words.get(index);
    }

    /** The token's {@link Lexeme#key}, or empty if there is no such token. */
    public String key(int index) {
        return index < 0 || index >= words.size() ? "" : words.get(index).key();
    }

    /** The number of the first token with this key, or the number of tokens. */
    public int indexOf(String key) {
        return IntStream.range(0, size())
                .filter(i -> key(i).equals(key))
                .findFirst()
                .orElse(size());
    }

    /** The number of the value that follows an option's name, with or without an equals sign. */
    public int valueAfter(int name) {
        return Math.min(size() - 1, name + (key(name + 1).equals("=") ? 2 : 1));
    }

    /** Both ends are included. */
    public void replace(int first, int last, String text) {
        changes.put(words.get(first).start(), new Change(words.get(last).end(), text));
    }

    public String sql() {
        StringBuilder edited = new StringBuilder();
        int done = 0;
        for (Map.Entry<Integer, Change> change : changes.entrySet()) {
            edited.append(sql, done, Math.max(done, change.getKey()))
                    .append(change.getValue().text());
            done = Math.max(done, change.getValue().end());
        }
        return edited.append(sql, done, sql.length()).toString();
    }
}
