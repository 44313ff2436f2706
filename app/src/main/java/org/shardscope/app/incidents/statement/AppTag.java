package org.shardscope.app.incidents.statement;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.sql.Lexeme;

/** The application that a statement's comments name. The rest of a comment may hold values, and is dropped. */
final class AppTag {
    private static final Pattern NAMED = Pattern.compile(
            "(?i)(?<![\\w.-])(?:app|application|app_name|service|workload_name)\\s*[=:]\\s*['\"]?([\\w./-]{1,64})");
    /** In lower case, unlike the types that vtgate notes, and without the digits of an id. */
    private static final Pattern LEADING_WORD = Pattern.compile("\\s*/\\*\\s*([a-z][a-z_.-]{1,40})\\s*\\*/");

    private AppTag() {}

    static String of(String sql, List<Lexeme> lexemes) {
        int from = 0;
        for (int next = 0; next <= lexemes.size(); next++) {
            Matcher named = NAMED.matcher(sql)
                    .region(from, next < lexemes.size() ? lexemes.get(next).start() : sql.length());
            if (named.find()) {
                return named.group(1);
            }
            from = next < lexemes.size() ? lexemes.get(next).end() : from;
        }
        Matcher word = LEADING_WORD.matcher(sql);
        return word.lookingAt() ? word.group(1) : "";
    }
}
