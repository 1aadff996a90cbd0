package branchlight.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyFilter;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.DependencyRequest;

/** Fetches one project's jars with the user's repositories, mirrors and proxies. */
final class Resolution {
    /** For a project that does not name the JUnit Platform itself. */
    private static final String DEFAULT_PLATFORM = "1.14.5";

    private final MavenSession session;
    private final MavenProject project;
    private final RepositorySystem repositories;
    private final Set<String> reactor = new HashSet<>();

    /** A sibling is compiled from source, so it need not have been installed. */
    private final DependencyFilter notSibling =
            (node, parents) -> node.getDependency() == null || !isSibling(node.getArtifact());

    Resolution(MavenSession session, MavenProject project, RepositorySystem repositories) {
        this.session = session;
        this.project = project;
        this.repositories = repositories;
        for (MavenProject sibling : session.getProjects()) {
            reactor.add(sibling.getGroupId() + ":" + sibling.getArtifactId() + ":" + sibling.getVersion());
        }
    }

    static String name(Artifact artifact) {
        return artifact.getGroupId() + ":" + artifact.getArtifactId();
    }

    /** Of every scope, in class path order. */
    List<Dependency> dependencies(ProjectDependenciesResolver resolver) throws DependencyResolutionException {
        DependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        return flatten(resolver.resolve(request.setResolutionFilter(notSibling)).getDependencyGraph());
    }

    /** What Surefire would add to run the tests on the JUnit Platform, in versions that match. */
    List<Dependency> runner(List<Dependency> dependencies) throws RepositoryException {
        Map<String, String> present = new HashMap<>();
        for (Dependency each : dependencies) {
            present.put(name(each.getArtifact()), each.getArtifact().getBaseVersion());
        }
        String platform = present.getOrDefault("org.junit.platform:junit-platform-commons", DEFAULT_PLATFORM);
        String jupiter = present.get("org.junit.jupiter:junit-jupiter-api");
        String junit4 = present.get("junit:junit");
        boolean testng = jupiter == null && present.containsKey("org.testng:testng");

        List<Dependency> wanted = new ArrayList<>();
        if (jupiter != null) {
            wanted.add(jar("org.junit.jupiter:junit-jupiter-engine:" + jupiter));
        }
        if (testng) {
            wanted.add(jar("org.junit.support:testng-engine:1.0.6"));
        }
        // A project that names the Jupiter engine and not the vintage one has left its JUnit 4 tests out.
        boolean namesJupiter = present.containsKey("org.junit.jupiter:junit-jupiter-engine");
        if (junit4 != null && (!namesJupiter || surefireHasVintage())) {
            String version = platform.replaceFirst("^1\\.", "5.");
            wanted.add(jar("org.junit.vintage:junit-vintage-engine:" + version));
            if (junit4.matches("3\\..*|4\\.([0-9]|1[01])([.-].*)?")) {
                present.remove("junit:junit"); // the engine needs 4.12, and brings a newer one
            }
        }
        if (jupiter != null || junit4 != null || testng) {
            // First, so that its version of the Platform wins over one that an engine asks for.
            wanted.add(0, jar("org.junit.platform:junit-platform-launcher:" + platform));
        }
        if (present.containsKey("org.hamcrest:hamcrest")) {
            present.put("org.hamcrest:hamcrest-core", ""); // JUnit 4's old jar would hide the newer classes
        }
        wanted.removeIf(each -> present.containsKey(name(each.getArtifact())));
        List<Dependency> runner = resolve(wanted);
        runner.removeIf(each -> present.containsKey(name(each.getArtifact())));
        return runner;
    }

    /** The compiler plugin's annotationProcessorPaths. */
    List<Dependency> processors() throws RepositoryException {
        Plugin compiler = project.getPlugin("org.apache.maven.plugins:maven-compiler-plugin");
        List<Dependency> wanted = new ArrayList<>();
        if (compiler != null) {
            addProcessors((Xpp3Dom) compiler.getConfiguration(), wanted);
            for (PluginExecution execution : compiler.getExecutions()) {
                addProcessors((Xpp3Dom) execution.getConfiguration(), wanted);
            }
        }
        return resolve(wanted);
    }

    private void addProcessors(Xpp3Dom configuration, List<Dependency> wanted) {
        Xpp3Dom paths = configuration == null ? null : configuration.getChild("annotationProcessorPaths");
        for (Xpp3Dom path : paths == null ? new Xpp3Dom[0] : paths.getChildren()) {
            String group = text(path, "groupId");
            String name = text(path, "artifactId");
            String version = text(path, "version");
            if (version.isEmpty()) {
                version = managedVersion(group, name);
            }
            Dependency processor = new Dependency(
                    new DefaultArtifact(group, name, text(path, "classifier"), "jar", version), "runtime");
            if (!wanted.contains(processor)) {
                wanted.add(processor);
            }
        }
    }

    private String managedVersion(String group, String name) {
        if (project.getDependencyManagement() == null) {
            return "";
        }
        return project.getDependencyManagement().getDependencies().stream()
                .filter(each -> each.getGroupId().equals(group) && each.getArtifactId().equals(name))
                .map(each -> each.getVersion())
                .findFirst()
                .orElse("");
    }

    private boolean surefireHasVintage() {
        Plugin surefire = project.getPlugin("org.apache.maven.plugins:maven-surefire-plugin");
        return surefire != null && surefire.getDependencies().stream()
                .anyMatch(each -> each.getArtifactId().equals("junit-vintage-engine"));
    }

    private List<Dependency> resolve(List<Dependency> wanted) throws RepositoryException {
        if (wanted.isEmpty()) {
            return wanted;
        }
        CollectRequest collect = new CollectRequest(wanted, null, project.getRemoteProjectRepositories());
        DependencyRequest request = new DependencyRequest(collect, notSibling);
        return flatten(repositories.resolveDependencies(session.getRepositorySession(), request).getRoot());
    }

    private List<Dependency> flatten(DependencyNode node) {
        List<Dependency> found = new ArrayList<>();
        for (DependencyNode child : node.getChildren()) {
            Dependency dependency = child.getDependency();
            if (isSibling(dependency.getArtifact())) {
                dependency = dependency.setArtifact(dependency.getArtifact().setFile((File) null));
            }
            found.add(dependency);
            found.addAll(flatten(child));
        }
        return found;
    }

    private boolean isSibling(Artifact artifact) {
        return reactor.contains(name(artifact) + ":" + artifact.getBaseVersion());
    }

    private static Dependency jar(String coordinates) {
        return new Dependency(new DefaultArtifact(coordinates), "runtime");
    }

    private static String text(Xpp3Dom parent, String name) {
        Xpp3Dom child = parent.getChild(name);
        return child == null || child.getValue() == null ? "" : child.getValue();
    }
}
