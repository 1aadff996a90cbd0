package cases;

import java.util.Date;
import java.util.Optional;

public class Shelf {
    public static class Book {
        private Long id;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    public interface Books {
        Optional<Book> findById(Long id);

        int countBetween(Date from, Date to);
    }

    public interface Links {
        void link(String url, String coverUrl);
    }

    public class Labeller {
        public String label(boolean large) {
            return large ? "LARGE" : "small";
        }
    }

    private final Books books;
    private final Links links;

    public Shelf(Books books, Links links) {
        this.books = books;
        this.links = links;
    }

    public String describe(Long id) {
        return "book " + books.findById(id).orElseThrow().getId();
    }

    public int count(Date from, Date to) {
        return books.countBetween(from, to);
    }

    public void publish(String url, String coverUrl) {
        links.link(url, coverUrl);
    }
}
