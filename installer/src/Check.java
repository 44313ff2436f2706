import com.github.luben.zstd.Zstd;
import com.sun.jna.Native;
import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSsl;
import java.sql.DriverManager;
import org.apache.sshd.client.SshClient;
import org.shardscope.app.cli.Main;

/** Runs on the linked runtime, and loads each native library that was left in the jars. */
final class Check {
    private Check() {}

    public static void main(String[] arguments) throws Exception {
        DriverManager.getConnection("jdbc:sqlite::memory:").close();
        DriverManager.getConnection("jdbc:duckdb:").close();
        OpenSsl.ensureAvailability();
        Zstd.compressBound(Native.POINTER_SIZE);
        try (SshClient ssh = SshClient.setUpDefaultClient()) {
            ssh.start();
        }
        Main.main(new String[] {"--version"});
    }
}
