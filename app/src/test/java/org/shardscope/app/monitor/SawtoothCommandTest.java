package org.shardscope.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.cli.Main;

class SawtoothCommandTest {
    @Test
    void takesItsFolderFromBeforeOrAfterItsName(@TempDir Path temp) throws IOException {
        String file = Files.createFile(temp.resolve("file")).toString();
        for (String[] arguments :
                List.of(new String[] {"sawtooth", "--dir", file}, new String[] {"--dir", file, "sawtooth"})) {
            StringWriter err = new StringWriter();
            assertThat(Main.commandLine().setErr(new PrintWriter(err)).execute(arguments))
                    .isEqualTo(1);
            assertThat(err.toString()).contains(file + " is a file, not a folder");
        }
    }
}
