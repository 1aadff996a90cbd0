package branchlight.worker.bytecode;

import java.util.ArrayList;
import java.util.List;

/** A method or a field, as a class file names it: {@code java/io/File}, {@code delete}, {@code ()Z}. */
public record Reference(String owner, String name, String descriptor) {
    public boolean is(String owner, String name) {
        return this.name.equals(name) && this.owner.equals(owner);
    }

    /** The descriptor of what the method returns or the field holds. */
    public String result() {
        return descriptor.substring(descriptor.indexOf(')') + 1);
    }

    List<String> parameters() {
        List<String> parameters = new ArrayList<>();
        for (int start = 1, at = 1; descriptor.charAt(at) != ')'; start = at) {
            while (descriptor.charAt(at) == '[') {
                at++;
            }
            at = (descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at) + 1;
            parameters.add(descriptor.substring(start, at));
        }
        return parameters;
    }
}
