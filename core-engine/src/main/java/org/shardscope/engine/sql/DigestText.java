package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Turns the notation of performance_schema's statement digests into SQL with placeholders. */
public final class DigestText {
    private record Spelling(List<String> tokens, String sql) {
        Spelling(String tokens, String sql) {
            this(List.of(tokens.split(" ", -1)), sql);
        }
    }

    private static final String MORE_ROWS = "/* , ... */";

    /** The first that fits applies. A size or a position cannot be a placeholder, so it is dropped or made up. */
    private static final List<Spelling> SPELLINGS = Stream.of(
                    Stream.of("CHARACTER", "CHAR", "NCHAR", "BINARY", "DECIMAL", "DATETIME", "TIME")
                            .flatMap(type -> Stream.of(" ( ? )", " ( . . . )", "")
                                    .map(size -> new Spelling(
                                            "AS " + type + size, "AS " + type.replace("CHARACTER", "CHAR")))),
                    Stream.of("DATE", "TIME", "TIMESTAMP", "( _charset )").map(type -> new Spelling(type + " ?", "?")),
                    Stream.of("SEPARATOR", "ESCAPE").map(word -> new Spelling(word + " ?", word + " ','")),
                    Stream.of(
                            new Spelling("BY ? , . . .", "BY 1"),
                            new Spelling("BY ?", "BY 1"),
                            new Spelling("( . . . )", "(?, ?)"),
                            new Spelling("? , . . .", "?, ?"),
                            new Spelling("DISTINCTROW", "DISTINCT"),
                            new Spelling("@ ?", "@v")))
            .flatMap(spellings -> spellings)
            .toList();

    private DigestText() {}

    /** The rows of an INSERT lose their width, and several rows become two. */
    public static String toSql(String digest) {
        List<Lexeme> lexemes = Lexeme.scan(digest, Dialect.DEFAULT);
        List<String> tokens = new ArrayList<>();
        lexemes.forEach(lexeme -> tokens.add(digest.substring(lexeme.start(), lexeme.end())));
        StringBuilder sql = new StringBuilder();
        for (int at = 0; at < tokens.size(); ) {
            Spelling spelling = spellingAt(tokens, at);
            // Some functions are known only with their bracket right after them.
            boolean isCall = at > 0
                    && lexemes.get(at - 1).kind() == Lexeme.Kind.WORD
                    && tokens.get(at).equals("(");
            sql.append(at == 0 || isCall ? "" : " ").append(spelling.sql());
            at += spelling.tokens().size();
            String gap = digest.substring(
                    lexemes.get(at - 1).end(),
                    at < tokens.size() ? lexemes.get(at).start() : digest.length());
            if (gap.contains(MORE_ROWS)
                    && tokens.subList(0, at).stream().anyMatch(List.of("VALUE", "VALUES")::contains)) {
                sql.append(", (?)");
            }
        }
        return sql.toString();
    }

    private static Spelling spellingAt(List<String> tokens, int at) {
        for (Spelling spelling : SPELLINGS) {
            int end = at + spelling.tokens().size();
            if (end <= tokens.size() && tokens.subList(at, end).equals(spelling.tokens())) {
                return spelling;
            }
        }
        String token = tokens.get(at);
        return new Spelling(
                List.of(token), token.startsWith("SQL_TSI_") ? token.substring("SQL_TSI_".length()) : token);
    }
}
