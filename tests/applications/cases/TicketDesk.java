package cases;

import java.util.List;
import java.util.Optional;
import org.springframework.validation.Errors;

public class TicketDesk {
    public interface Tickets {
        Optional<Ticket> findById(long id);

        boolean existsByTitle(String title);

        void save(Ticket ticket);

        List<Ticket> findByOwner(String owner);
    }

    public interface Pager {
        void page(String text);
    }

    private final Tickets tickets;
    private final Pager pager;

    public TicketDesk(Tickets tickets, Pager pager) {
        this.tickets = tickets;
        this.pager = pager;
    }

    public Ticket open(String title, boolean urgent) {
        if (tickets.existsByTitle(title)) {
            throw new Refusal("The title is in use", "duplicate");
        }
        Ticket ticket = new Ticket();
        ticket.setTitle(title);
        if (urgent) {
            ticket.setPriority(9);
        }
        tickets.save(ticket);
        return ticket;
    }

    public String close(long id, boolean quietly) {
        Ticket ticket = tickets.findById(id).orElseThrow();
        if (!quietly) {
            pager.page(ticket.getTitle());
        }
        return "closed";
    }

    public String search(String owner, String title) {
        if (owner == null && title == null) {
            return "invalid";
        }
        return "results";
    }

    public String rename(String title, Errors errors) {
        if (tickets.existsByTitle(title)) {
            errors.rejectValue("title", "duplicate");
        }
        if (errors.hasErrors()) {
            return "form";
        }
        return "done";
    }

    public List<Ticket> mine(String owner) {
        return tickets.findByOwner(owner);
    }

    public static class Ticket {
        private String title;
        private int priority;

        public String getTitle() {
            return title;
        }

        public void setTitle(String title) {
            this.title = title;
        }

        public int getPriority() {
            return priority;
        }

        public void setPriority(int priority) {
            this.priority = priority;
        }
    }

    public static class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final String errorKey;

        Refusal(String message, String errorKey) {
            super(message);
            this.errorKey = errorKey;
        }

        public String getErrorKey() {
            return errorKey;
        }
    }
}
