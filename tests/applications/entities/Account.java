package entities;

import java.util.Set;

public class Account {
    private String login;
    private boolean invited;
    private boolean active;
    private Plan plan;
    private Employer employer;

    public String getLogin() {
        return login;
    }

    public void setLogin(String login) {
        this.login = login;
    }

    public boolean isInvited() {
        return invited;
    }

    public void setInvited(boolean invited) {
        this.invited = invited;
    }

    public boolean isActive() {
        return active;
    }

    public void setActive(boolean active) {
        this.active = active;
    }

    public Plan getPlan() {
        return plan;
    }

    public void setPlan(Plan plan) {
        this.plan = plan;
    }

    public void setEmployer(Employer employer) {
        this.employer = employer;
    }

    public boolean isSponsored() {
        return employer != null && employer.perks != null && employer.perks.contains("subscription");
    }

    public static class Employer {
        private Set<String> perks;

        public void setPerks(Set<String> perks) {
            this.perks = perks;
        }
    }

    public static final class Plan {
        public static final Plan SOLO = new Plan();
        public static final Plan TEAM = new Plan();

        private Plan() {
        }
    }
}
