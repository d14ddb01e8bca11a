import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The way to tvla3. compiler.h lists the messages, and jvm.h says how they are written. */
final class Channel {
    private final DataInputStream in;
    private final DataOutputStream out;

    Channel(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = new DataOutputStream(new BufferedOutputStream(out));
    }

    /** A field is a byte array, or else something that is sent as text. */
    void send(Object... fields) {
        try {
            out.writeInt(fields.length);
            for (Object field : fields) {
                byte[] bytes = field instanceof byte[]
                        ? (byte[]) field : field.toString().getBytes(StandardCharsets.UTF_8);
                out.writeInt(bytes.length);
                out.write(bytes);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    List<byte[]> receive() throws IOException {
        out.flush();
        List<byte[]> fields = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--)
            fields.add(in.readNBytes(in.readInt()));
        return fields;
    }

    List<byte[]> ask(Object... fields) throws IOException {
        send(fields);
        return receive();
    }

    static String text(byte[] field) {
        return new String(field, StandardCharsets.UTF_8);
    }
}
