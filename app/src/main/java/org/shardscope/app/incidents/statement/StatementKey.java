package org.shardscope.app.incidents.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.engine.sql.Lexeme;

/**
 * The words and operators of a statement, which are the same in its text and in MySQL's and MariaDB's digests of it.
 * Values go, and with them the lists, signs and brackets that each of the three writes in its own way.
 */
record StatementKey(List<String> tokens) {
    /** A digest has one spelling for each keyword. */
    private static final Map<String, String> SYNONYMS = Stream.of(
                    "<> !=",
                    "distinctrow distinct",
                    "schema database",
                    "schemas databases",
                    "integer int",
                    "int4 int",
                    "int8 bigint",
                    "int1 tinyint",
                    "int2 smallint",
                    "middleint mediumint",
                    "character char",
                    "varcharacter varchar",
                    "dec decimal",
                    "float4 float",
                    "float8 double",
                    "system_user user",
                    "session_user user",
                    "current_timestamp now",
                    "localtime now",
                    "localtimestamp now",
                    "current_date curdate",
                    "current_time curtime",
                    "substr substring",
                    "mid substring",
                    "rlike regexp",
                    "fields columns",
                    "desc describe",
                    "explain describe",
                    "stddev std",
                    "stddev_pop std",
                    "var_pop variance",
                    "some any",
                    "relay_thread io_thread",
                    "&& and",
                    "|| or")
            .map(pair -> Splitter.on(' ').splitToList(pair))
            .collect(Collectors.toUnmodifiableMap(List::getFirst, List::getLast));

    private static final Set<String> LEFT_OUT = Set.of("?", ",", ".", ";", "null");
    private static final Set<String> STATUS_WORDS =
            Set.of("status", "variables", "warnings", "replicas", "hosts", "logs");

    private static final Set<String> TABLETS_SOURCES = Set.of("_vt", "performance_schema", "innodb_trx");

    static StatementKey of(List<Lexeme> lexemes) {
        List<String> tokens = new ArrayList<>();
        boolean afterOperand = false;
        for (Lexeme lexeme : lexemes) {
            String token =
                    switch (lexeme.kind()) {
                        case RESERVED, WORD, NAME, SYMBOL -> lexeme.value().toLowerCase(Locale.ROOT);
                        case STRING, NUMBER, VARIABLE, BROKEN -> "?";
                    };
            boolean isSign = !afterOperand && (token.equals("-") || token.equals("+"));
            boolean isCharset = lexeme.kind() != Lexeme.Kind.NAME && token.startsWith("_") && isCharset(token);
            afterOperand = lexeme.isName() || token.equals("?") || token.equals(")");
            if (token.equals(")") && !tokens.isEmpty() && tokens.getLast().equals("(")) {
                tokens.removeLast();
            } else if (token.equals(",")
                    && !tokens.isEmpty()
                    && tokens.getLast().equals("limit")) {
                tokens.add("offset");
            } else if (!isSign && !isCharset && !LEFT_OUT.contains(token)) {
                String word = token.startsWith("sql_tsi_") ? token.substring("sql_tsi_".length()) : token;
                tokens.add(SYNONYMS.getOrDefault(word, word));
            }
        }
        return new StatementKey(tokens);
    }

    private static boolean isCharset(String token) {
        return Stream.of("_charset", "_binary", "_utf8", "_latin1", "_ascii").anyMatch(token::startsWith);
    }

    long hash(String database) {
        return Hashing.farmHashFingerprint64()
                .hashString(database + "\0" + String.join("\0", tokens), UTF_8)
                .asLong();
    }

    /** Whether it only watches a server, as Shardscope does and has tablets do, or is a tablet's own bookkeeping. */
    boolean isHousekeeping(boolean onTablet) {
        if (tokens.contains(WatchQuery.MARK)) {
            return true;
        }
        String verb = tokens.getFirst();
        boolean readsSettings = verb.equals("select") && !tokens.contains("from") && tokens.contains("@@");
        boolean readsStatus = verb.equals("show") && tokens.stream().anyMatch(STATUS_WORDS::contains);
        boolean ping = tokens.equals(List.of("select"));
        return readsSettings
                || readsStatus
                || (onTablet
                        && (ping
                                || verb.equals("use")
                                || tokens.equals(List.of("xa", "recover"))
                                || tokens.stream().anyMatch(TABLETS_SOURCES::contains)));
    }
}
