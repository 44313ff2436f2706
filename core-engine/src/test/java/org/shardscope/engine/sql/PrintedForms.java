package org.shardscope.engine.sql;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.value.SqlText;

/** Statements with the text that each must print as, from printed-forms.txt. */
final class PrintedForms {
    record Form(Dialect dialect, String sql, String printed) {}

    private PrintedForms() {}

    static List<Form> read() throws IOException {
        List<Form> forms = new ArrayList<>();
        Dialect dialect = Dialect.MYSQL;
        try (var file = PrintedForms.class.getResourceAsStream("printed-forms.txt")) {
            for (String line : SqlText.decode(file.readAllBytes()).lines().toList()) {
                if (line.startsWith("[")) {
                    dialect = line.equals("[mariadb]") ? Dialect.MARIADB : Dialect.MYSQL;
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    String[] sides = line.split(" ==> ", 2);
                    forms.add(new Form(dialect, sides[0], sides[sides.length - 1]));
                }
            }
        }
        return forms;
    }
}
